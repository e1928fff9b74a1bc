#define REQUIRE(condition) if (!(condition)) return -1
