#define ACCUMULATE(value) total += (value)
#define CONCATENATE(left, right) left##right
#define LOG(text) printf("%s: %s\n", __func__, text)
#define SHOW(value) printf(#value "=%d\n", value)
