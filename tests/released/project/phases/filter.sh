sed s/UNFILTERED/filtered/
