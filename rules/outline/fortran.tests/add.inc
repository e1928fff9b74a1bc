  total = total + 2
