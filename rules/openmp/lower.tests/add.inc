total += 2;
