// asyncio waits in whole milliseconds, and not at all while it is busy. So asyncio_prelude.py
// reports its timers. Every loop makes a socket pair before its first timer, which is when the
// prelude is loaded, through functions of Python's stable ABI.

#include <sys/socket.h>

#include "os/clocks.h"
#include "os/file.h"
#include "os/hook.h"
#include "runtimes/python.h"
#include "runtimes/runtimes.h"
#include "state/wall_clock.h"

namespace seedpin::runtimes {
namespace {

using PythonObject = void*;

template <class Result = PythonObject, class... Values>
Result call_python(Text name, Values... values) {
  return find_python_symbol(name).as<Result(Values...)>()(values...);
}

constinit int64_t (*to_integer)(PythonObject) = nullptr;
constinit PythonObject (*from_integer)(int64_t) = nullptr;

// Takes the deadline on the monotonic clock, and the loop's event queue or -1.
PythonObject get_due_time(PythonObject /*module*/, const PythonObject* arguments, long /*count*/) {
  if (!wall_clock::is_pinned()) return from_integer(0);
  if (const int64_t queue = to_integer(arguments[1]); queue >= 0) thread.reporting_queue = queue;
  // Without the error of the deadline's floating-point form.
  const Nanos due_time = clock::estimate_due_time(to_integer(arguments[0]));
  return from_integer(round_down(due_time + (tick / 2), tick));
}

// Takes the deadline and the due time. A loop with a clock of its own may run a timer early.
PythonObject report_expiry(PythonObject /*module*/, const PythonObject* arguments, long /*count*/) {
  if (engage() && os::monotonic_time() + millisecond >= to_integer(arguments[0])) {
    clock::step_to(to_integer(arguments[1]), StepCause::timer);
  }
  return from_integer(0);
}

// PyMethodDef
struct Method {
  const char* name;
  PythonObject (*function)(PythonObject, const PythonObject*, long);
  int flags;
  const char* documentation;
};

PythonObject make_function(Method& method, const char* name, decltype(Method::function) function) {
  constexpr int fast_call = 0x80;
  method = {name, function, fast_call, nullptr};
  return call_python("PyCFunction_NewEx", &method, PythonObject{}, PythonObject{});
}

// The objects live as long as the interpreter, so their references are not released.
bool run_asyncio_prelude() {
  Path path;
  if (!find_companion("asyncio_prelude.py", path)) return false;
  StartupValue& source = startup_value();
  source.resize(
      os::File(path.c_str(), O_RDONLY).read_at(0, source.data(), StartupValue::capacity()));
  constexpr int file_input = 257;
  PythonObject code = call_python("Py_CompileString", source.c_str(), path.c_str(), file_input);
  PythonObject globals = call_python("PyDict_New");
  call_python<int>("PyDict_SetItemString", globals, "__builtins__",
                   call_python("PyEval_GetBuiltins"));
  if (code == nullptr || call_python("PyEval_EvalCode", code, globals, globals) == nullptr) {
    return false;
  }

  to_integer = find_python_symbol("PyLong_AsLongLong").as<int64_t(PythonObject)>();
  from_integer = find_python_symbol("PyLong_FromLongLong").as<PythonObject(int64_t)>();
  static constinit std::array<Method, 2> methods{};
  const os::Symbol call = find_python_symbol("PyObject_CallFunctionObjArgs");
  return call.as<PythonObject(PythonObject, ...)>()(
             call_python("PyDict_GetItemString", globals, "watch_timers"),
             make_function(methods[0], "get_due_time", get_due_time),
             make_function(methods[1], "report_expiry", report_expiry), nullptr) != nullptr;
}

// A socket pair of another origin may come from any thread, so the GIL must be one that it has had.
void load_asyncio_prelude() {
  static constinit std::atomic<bool> is_loaded = false;
  if (is_loaded || !clock::is_counting() || !wall_clock::is_pinned() ||
      !find_python_symbol("PyGILState_Ensure") || call_python<int>("Py_IsInitialized") == 0 ||
      call_python("PyGILState_GetThisThreadState") == nullptr) {
    return;
  }
  const int gil_state = call_python<int>("PyGILState_Ensure");
  if (call_python("PyDict_GetItemString", call_python("PyImport_GetModuleDict"),
                  "asyncio.base_events") != nullptr &&
      !is_loaded.exchange(true) && !run_asyncio_prelude()) {
    call_python<void>("PyErr_Clear");
  }
  call_python<void>("PyGILState_Release", gil_state);
}

}  // namespace

SEEDPIN_HOOK(int, socketpair, int domain, int type, int protocol, int* ends) {
  if (process.is_python) load_asyncio_prelude();
  return real_socketpair(domain, type, protocol, ends);
}

}  // namespace seedpin::runtimes
