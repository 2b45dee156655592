import sys

wanted = int(input())
text = sys.stdin.read()
