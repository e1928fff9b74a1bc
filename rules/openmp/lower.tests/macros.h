#define ACCUMULATE(value) total += (value)
#define CONCATENATE(left, right) left##right
#define LOG(text) printf("%s: %s\n", __func__, text)
#define SHOW(value) printf(#value "=%d\n", value)
#define STOP_IF(condition) if (condition) break
#define SKIP_IF(condition) if (condition) continue
#define TWO_CALLS() puts("a"); puts("b")
#define SQUARE_OF_I (i * i)
