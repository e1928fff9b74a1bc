#include <vector>

double total(const std::vector<double> &v) {
    double sum = 0;
    #pragma omp parallel for
    for (std::size_t i = 0; i < v.size(); i++) {
        auto square = v[i];
        square *= square;
        sum += square;
    }
    return sum;
}
