#include "http/upstream.h"

#include <curl/curl.h>

#include <memory>
#include <mutex>

#include "cli/format.h"

namespace seedpin::http {
namespace {

constexpr long connect_seconds = 30;

// A handle keeps its connections open, which saves the next request a handshake.
class Handles {
 public:
  Handles() { curl_global_init(CURL_GLOBAL_DEFAULT); }

  std::shared_ptr<CURL> borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(curl_easy_init());
    CURL* handle = idle_.back();
    idle_.pop_back();
    return {handle, [this](CURL* used) { give_back(used); }};
  }

 private:
  void give_back(CURL* handle) {
    curl_easy_reset(handle);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(handle);
  }

  std::mutex mutex_;
  std::vector<CURL*> idle_;
};

struct Transfer {
  CURL* handle;
  const std::function<void(const Response&)>& on_progress;
  Response response{0};
  bool has_head = false;
  bool is_too_large = false;
};

size_t take_header(char* data, size_t, size_t size, Transfer* transfer) {
  if (transfer->has_head) return size;  // A trailer.
  const Text line = trim({data, size});
  Response& response = transfer->response;
  if (line.starts_with("HTTP/")) {
    response.headers.clear();
  } else if (!line.empty()) {
    const auto [name, value] = split_at(line, ":");
    response.headers.emplace_back(lower_case(name), trim(value));
  } else {
    long status = 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
    response.status = static_cast<int>(status);
    transfer->has_head = status >= 200;
    if (transfer->has_head) transfer->on_progress(response);
  }
  return size;
}

size_t take_body(char* data, size_t, size_t size, Transfer* transfer) {
  transfer->is_too_large = transfer->response.body.size() + size > largest_body;
  if (transfer->is_too_large) return 0;
  transfer->response.body.append(data, size);
  transfer->on_progress(transfer->response);
  return size;
}

std::shared_ptr<curl_slist> header_list(const Headers& headers) {
  curl_slist* list = nullptr;
  for (const auto& [name, value] : headers) {
    if (is_about_transport(name)) continue;
    list = curl_slist_append(list, (value.empty() ? name + ';' : name + ": " + value).c_str());
  }
  // These stop curl from adding its own.
  for (const std::string name : {"accept", "content-type", "expect"}) {
    if (name == "expect" || header(headers, name).empty()) {
      list = curl_slist_append(list, (name + ':').c_str());
    }
  }
  return {list, curl_slist_free_all};
}

void set_method_and_body(CURL* handle, const Request& request) {
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.method == "HEAD") {
    curl_easy_setopt(handle, CURLOPT_NOBODY, 1L);
  } else if (!request.body.empty() || is_among(request.method, "POST PUT PATCH")) {
    curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE, static_cast<long>(request.body.size()));
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.body.data());
  }
}

}  // namespace

Fetched fetch(const std::string& url, const Request& request,
              const std::function<void(const Response&)>& on_progress) {
  static Handles handles;
  std::array<char, CURL_ERROR_SIZE> error{};
  const std::shared_ptr<curl_slist> headers = header_list(request.headers);
  const std::shared_ptr<CURL> borrowed = handles.borrow();
  CURL* handle = borrowed.get();
  Transfer transfer{handle, on_progress};

  curl_easy_setopt(handle, CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers.get());
  set_method_and_body(handle, request);
  curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  curl_easy_setopt(handle, CURLOPT_MAXFILESIZE, request.method == "HEAD" ? 0L : long{largest_body});
  curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, error.data());
  curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
  curl_easy_setopt(handle, CURLOPT_HEADERDATA, &transfer);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer);
  for (const char* name : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
    const char* file = std::getenv(name);
    if (file != nullptr && *file != '\0') curl_easy_setopt(handle, CURLOPT_CAINFO, file);
  }

  const CURLcode result = curl_easy_perform(handle);
  Fetched fetched{std::move(transfer.response), ""};
  if (transfer.is_too_large || result == CURLE_FILESIZE_EXCEEDED) {
    fetched.error = format_text("the response is larger than {} MiB", largest_body / mebibyte);
  } else if (result != CURLE_OK) {
    fetched.error = error[0] != '\0' ? error.data() : curl_easy_strerror(result);
  } else if (!transfer.has_head) {
    fetched.error = "the response ended within its headers";
  }
  return fetched;
}

}  // namespace seedpin::http
