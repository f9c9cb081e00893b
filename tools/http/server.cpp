#include "http/server.h"

#include <arpa/inet.h>
#include <microhttpd.h>

#include <cstring>
#include <list>

#include "cli/format.h"
#include "http/encodings.h"

namespace seedpin::http {
namespace {

constexpr unsigned most_connections = 10'000;
constexpr size_t connection_memory = size_t{128} << 10;  // The headers must fit.
constexpr size_t thread_stack = 4 * mebibyte;
constexpr size_t block_size = size_t{16} << 10;

// One request, from its first line until its reply has been sent.
struct Call {
  Request request;
  Reply reply{};
  Text unsent{};
};

// Only here is the target seen as it was sent.
void* begin_call(void*, const char* target, MHD_Connection*) {
  Text text = target == nullptr ? "" : target;
  while (text.starts_with("//")) text.remove_prefix(1);
  return new Call{{.method = "", .target = std::string(text)}};
}

void end_call(void*, MHD_Connection*, void** call, MHD_RequestTerminationCode) {
  delete static_cast<Call*>(*call);
}

MHD_Result add_header(void* headers, MHD_ValueKind, const char* name, const char* value) {
  static_cast<Headers*>(headers)->emplace_back(lower_case(name), value == nullptr ? "" : value);
  return MHD_YES;
}

ssize_t send_piece(void* context, uint64_t, char* buffer, size_t room) {
  Call& call = *static_cast<Call*>(context);
  if (call.unsent.empty()) {
    const std::optional<Text> piece = call.reply.next_piece();
    if (!piece) return MHD_CONTENT_READER_END_WITH_ERROR;
    if (piece->empty()) return MHD_CONTENT_READER_END_OF_STREAM;
    call.unsent = *piece;
  }
  const size_t size = call.unsent.copy(buffer, room);
  call.unsent.remove_prefix(size);
  return static_cast<ssize_t>(size);
}

MHD_Result send_reply(MHD_Connection* connection, Call& call, Reply reply) {
  call.reply = std::move(reply);
  const auto& [status, headers, body] = *call.reply.response;
  MHD_Response* response =
      call.reply.next_piece
          ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, block_size, send_piece, &call,
                                              nullptr)
          : MHD_create_response_from_buffer(body.size(), const_cast<char*>(body.data()),
                                            MHD_RESPMEM_PERSISTENT);
  for (const auto& [name, value] : headers) {
    if (!value.empty()) MHD_add_response_header(response, name.c_str(), value.c_str());
  }
  const MHD_Result result = MHD_queue_response(connection, status, response);
  MHD_destroy_response(response);
  return result;
}

Reply refuse_size(const Handler& handler) {
  return handler.refuse(
      MHD_HTTP_CONTENT_TOO_LARGE,
      format_text("a request's body is larger than the limit of {} MiB", largest_body / mebibyte));
}

// Such a target could lead away from the upstream's URL.
bool leaves_upstream(Text target) {
  const std::string path = percent_decoded(split_at(target, "?").first) + '/';
  return !target.starts_with('/') || contains(path, "/../");
}

MHD_Result check_head(const Handler& handler, MHD_Connection* connection, Call& call) {
  Request& request = call.request;
  MHD_get_connection_values(connection, MHD_HEADER_KIND, add_header, &request.headers);
  const std::string length(header(request.headers, "content-length"));
  const size_t size = std::strtoull(length.c_str(), nullptr, 10);
  if (size > largest_body) return send_reply(connection, call, refuse_size(handler));
  request.body.reserve(size);

  std::string cause;
  if (leaves_upstream(request.target)) cause = "a request must name a path within its API";
  if (same_letters(header(request.headers, "upgrade"), "websocket")) {
    cause = "a WebSocket cannot be recorded or replayed";
  }
  if (cause.empty()) return MHD_YES;
  return send_reply(connection, call, handler.refuse(MHD_HTTP_BAD_REQUEST, cause));
}

// Called for the head, for each part of the body, and once more.
MHD_Result advance_call(void* context, MHD_Connection* connection, const char*, const char* method,
                        const char*, const char* data, size_t* size, void** state) {
  const Handler& handler = *static_cast<Handler*>(context);
  Call& call = *static_cast<Call*>(*state);
  try {
    if (call.request.method.empty()) {
      call.request.method = method;
      return check_head(handler, connection, call);
    }
    if (*size == 0) return send_reply(connection, call, handler.answer(std::move(call.request)));
    if (call.request.body.size() + *size > largest_body) {
      // No reply can be sent in the middle of a body, but the run must hear of it.
      refuse_size(handler);
      return MHD_NO;
    }
    call.request.body.append(data, std::exchange(*size, 0));
    return MHD_YES;
  } catch (const std::exception& error) {
    return send_reply(connection, call,
                      handler.refuse(MHD_HTTP_INTERNAL_SERVER_ERROR, error.what()));
  }
}

}  // namespace

int serve(Handler handler) {
  static std::list<Handler> handlers;
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  // A Date header would bring the real clock into the run.
  constexpr unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD |
                             MHD_USE_POLL | MHD_USE_SUPPRESS_DATE_NO_CLOCK;
  // clang-format off
  MHD_Daemon* daemon = MHD_start_daemon(
      flags, 0, nullptr, nullptr, advance_call, &handlers.emplace_back(std::move(handler)),
      MHD_OPTION_SOCK_ADDR, &address,
      MHD_OPTION_URI_LOG_CALLBACK, begin_call, nullptr,
      MHD_OPTION_NOTIFY_COMPLETED, end_call, nullptr,
      MHD_OPTION_CONNECTION_LIMIT, most_connections,
      MHD_OPTION_CONNECTION_MEMORY_LIMIT, connection_memory,
      MHD_OPTION_THREAD_STACK_SIZE, thread_stack,
      MHD_OPTION_END);
  // clang-format on
  if (daemon == nullptr) {
    throw std::runtime_error(format_text("cannot serve on 127.0.0.1: {}", std::strerror(errno)));
  }
  return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}

}  // namespace seedpin::http
