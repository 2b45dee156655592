import re
import sys
from collections import Counter

wanted = int(input())
counts = Counter(re.findall("[a-z]+", sys.stdin.read().lower()))
for word, count in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:wanted]:
    print(word, count)
