namespace lib {
struct Plain { int status; };
template <class T> struct Generic : Plain { T status_1; void reset(int status_2); };
}
typedef lib::Generic<int> Alias;
