#include "http/encodings.h"

#include <curl/curl.h>
#include <microhttpd.h>
#include <openssl/evp.h>
#include <simdjson.h>

#include <memory>

#include "cli/format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace seedpin::http {
namespace {

unsigned char* bytes_of(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }
const unsigned char* bytes_of(Text text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace

bool is_text(Text bytes) { return !bytes.contains('\0') && simdjson::validate_utf8(bytes); }

std::string to_base64(Text bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, '\0');
  text.resize(EVP_EncodeBlock(bytes_of(text), bytes_of(bytes), static_cast<int>(bytes.size())));
  return text;
}

std::optional<std::string> from_base64(Text text) {
  const std::unique_ptr<EVP_ENCODE_CTX, decltype(&EVP_ENCODE_CTX_free)> context(
      EVP_ENCODE_CTX_new(), EVP_ENCODE_CTX_free);
  std::string bytes(text.size(), '\0');
  int size = 0;
  int rest = 0;
  EVP_DecodeInit(context.get());
  // OpenSSL would take a hyphen for the end of the data.
  if (contains(text, "-") ||
      EVP_DecodeUpdate(context.get(), bytes_of(bytes), &size, bytes_of(text),
                       static_cast<int>(text.size())) < 0 ||
      EVP_DecodeFinal(context.get(), bytes_of(bytes) + size, &rest) < 0) {
    return std::nullopt;
  }
  bytes.resize(size + rest);
  return bytes;
}

std::string percent_encoded(Text bytes) {
  if (bytes.empty()) return {};
  const std::unique_ptr<char, decltype(&curl_free)> text(
      curl_easy_escape(nullptr, bytes.data(), static_cast<int>(bytes.size())), curl_free);
  return text ? text.get() : std::string(bytes);
}

std::string percent_decoded(Text text) {
  std::string bytes(text);
  bytes.resize(MHD_http_unescape(bytes.data()));
  return bytes;
}

std::string digest(Text bytes) {
  return format_text("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

}  // namespace seedpin::http
