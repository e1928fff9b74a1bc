if (total) return total;
