int included = 1;
