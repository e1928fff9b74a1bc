  if (total > 0) return
