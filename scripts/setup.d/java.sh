#!/usr/bin/env bash
# Installs the jars of harness/java/pom.xml into the folder $1. JUnit's console launcher, which only
# the benchmarks use, goes into its subfolder stock/.
set -euo pipefail
pom="$(cd "$(dirname "$0")/../.." && pwd)/harness/java/pom.xml"
plugin=org.apache.maven.plugins:maven-dependency-plugin:3.8.1
console=org.junit.platform:junit-platform-console-standalone:1.11.4

mkdir -p "$1"
cd "$1"
cmp -s "$pom" pom.xml && exit
if ! command -v mvn >/dev/null; then
    echo "Maven (mvn) is not installed, so Java has no JUnit." >&2
    exit 1
fi
rm -rf -- *.jar stock
maven() { mvn --batch-mode --quiet --strict-checksums --file "$pom" "$@" >&2; }
maven "$plugin:copy-dependencies" -DoutputDirectory="$PWD"
maven "$plugin:copy" -Dartifact="$console" -DoutputDirectory="$PWD/stock"
cp "$pom" pom.xml
