#include <vector>

struct Values : std::vector<int> {};
struct Range { void update(int); void reset(); };
struct Log { void update(int); };

#pragma rw indexable(Values)
#pragma rw thread_safe(Range::update)

void outermost(Values &rows, Values &columns, Range &range) {
  #pragma omp parallel for
  for (decltype(rows.size()) i = 0; i < rows.size(); i++) {
    range.update(rows[i]); // each row
    for (auto j = columns.begin(); j != columns.end(); ++j)
      range.update(rows[i] * *j);
  }
}

void only_the_inner(Values &rows, Values &columns, Range &range) {
  for (auto i = rows.begin(); i != rows.end(); i++) {
    range.reset();
    #pragma omp parallel for
    for (decltype(columns.size()) j = 0; j < columns.size(); j++)
      if (columns[j] > 0) range.update(columns[j]);
  }
}

void none(Values &rows, std::vector<int> &plain, Range &range, Log &log) {
  for (auto i = rows.begin(); i != rows.end(); i++) log.update(*i);
  for (auto i = rows.begin(); i != rows.end(); i++) range.update(i - rows.begin());
  for (auto i = rows.begin(); i != rows.end(); i++) range.update(i[1]);
  for (auto i = rows.begin(); i != rows.end(); i++) { if (*i < 0) break; range.update(*i); }
  for (auto i = plain.begin(); i != plain.end(); i++) range.update(*i);
}
