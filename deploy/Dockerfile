# One image for servers and runners. From the top of the repository:
#   docker build -f deploy/Dockerfile -t assay .
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS toolchains
# A version is part of each result's yardstick. Only Debian's fixes can change these.
RUN apt-get update -qq \
    && mkdir -p /usr/share/man/man1 \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        'python3=3.11.*' 'python3-numpy=1:1.24.*' 'nodejs=18.*' 'openjdk-17-jdk-headless=17.*' \
        'golang-go=2:1.19*' 'g++=4:12.2.*' 'mold=1.10.*' 'libboost-dev=1.74.*' libssl-dev \
        ca-certificates curl >/dev/null \
    && rm -rf /var/lib/apt/lists/*

FROM toolchains AS build
COPY . /src
RUN /src/scripts/package && mv /src/build/assay_*.deb /assay.deb

FROM toolchains
COPY --from=build /assay.deb /tmp/assay.deb
RUN groupadd --gid 10001 assay \
    && useradd --uid 10001 --gid assay --home-dir /var/lib/assay --shell /usr/sbin/nologin assay \
    && apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends /tmp/assay.deb >/dev/null \
    && rm -rf /tmp/assay.deb /var/lib/apt/lists/* \
    && install -d -o assay -g assay /var/lib/assay /var/cache/assay
USER 10001:10001
ENV ASSAY_DATA=/var/lib/assay ASSAY_CACHE_DIR=/var/cache/assay ASSAY_LISTEN=0.0.0.0:8000
EXPOSE 8000
ENTRYPOINT ["assay"]
CMD ["serve"]
