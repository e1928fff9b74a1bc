#define log(value) ((value) * (value))
#define cos(value) table_cosine(value)
static inline double exp(double value) { return value; }
