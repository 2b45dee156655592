import re
import sys
from collections import Counter

wanted = int(input())
counts = Counter(re.findall("[a-z]+", sys.stdin.read().lower()))
for word, count in counts.most_common(wanted):
    print(word, count)
