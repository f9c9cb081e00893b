// Tests that pass nearly always. The argument picks one, and `explain` must name the marked lines.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { day = 24 * 60 * 60 };

static struct tm local(time_t moment) { return *localtime(&moment); }

// As a real suite does around the test that matters.
static void other_tests(void) {
  for (int i = 0; i < 50; ++i) {
    if (rand() < 0 || time(NULL) < 0) abort();
  }
}

static bool reserved_word(void) {
  const int number = rand();  // culprit: reserved_word
  const char id[] = {"adeinost"[number % 8], "adefnorst"[number / 8 % 9], '\0'};
  return strstr("as do in on or to", id) == NULL;
}

static bool midnight(void) {
  const struct tm created = local(time(NULL));
  const struct tm checked = local(time(NULL));  // culprit: midnight
  return created.tm_yday == checked.tm_yday;
}

static bool leap_day(void) {
  const struct tm today = local(time(NULL));  // culprit: leap_day
  struct tm renewal = today;
  renewal.tm_year += 1;
  timegm(&renewal);
  return renewal.tm_mday == today.tm_mday;
}

static bool daylight_saving(void) {
  const time_t now = time(NULL);  // culprit: daylight_saving
  return local(now + day).tm_hour == local(now).tm_hour;
}

// The first of sixteen tests is the only one that finds the cache empty.
static bool order(void) {
  int tests[16];
  for (int i = 0; i < 16; ++i) {
    const int place = rand() % (i + 1);  // culprit: order
    tests[i] = i;
    tests[i] = tests[place];
    tests[place] = i;
  }
  return tests[0] != 11;
}

static bool year_2038(void) {
  const int32_t stored = (int32_t)time(NULL);  // culprit: year_2038
  return stored > 0;
}

static bool sound(void) {
  const time_t start = time(NULL);
  return (bool)(rand() >= 0 && time(NULL) >= start);
}

int main(int count, char** arguments) {
#define TEST(name) \
  {                \
    #name, name    \
  }
  const struct {
    const char* name;
    bool (*passes)(void);
  } tests[] = {TEST(reserved_word), TEST(midnight),  TEST(leap_day), TEST(daylight_saving),
               TEST(order),         TEST(year_2038), TEST(sound)};
  srand(time(NULL));
  other_tests();
  for (size_t i = 0; i < sizeof tests / sizeof *tests; ++i) {
    if (count >= 2 && strcmp(arguments[1], tests[i].name) != 0) continue;
    if (!tests[i].passes()) return printf("FAILED %s\n", tests[i].name) > 0;
  }
  other_tests();
  return 0;
}
