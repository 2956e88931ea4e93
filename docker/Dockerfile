# From the project's root: docker build -f docker/Dockerfile -t trihit .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS toolchain
WORKDIR /src
COPY scripts/lib/packages.sh scripts/lib/
RUN bash -ec 'source scripts/lib/packages.sh; install_packages "${BUILD_PACKAGES[@]}"'

FROM toolchain AS build
COPY CMakeLists.txt ./
COPY scripts scripts
COPY cmake cmake
COPY proto proto
COPY server server
COPY client client
COPY api api
RUN bash scripts/build.sh
# The packages that hold the programs' libraries are looked up, so that no list can go stale.
RUN install -D --strip -t /out/bin build/bin/trihitd build/bin/trihit build/bin/trihit-load \
    && objdump -p /out/bin/* | sed -n "s|^ *NEEDED *|*/$(gcc -print-multiarch)/|p" \
      | xargs dpkg-query --search > /tmp/owners \
    && cut -d: -f1 /tmp/owners | sort -u > /out/packages

FROM ${BASE}
COPY --from=build /out/packages /tmp/
# The user cannot write the font cache, so it is made here. The cache records its folders' times,
# and those are set to whole seconds because a layer drops the fractions.
RUN apt-get update -qq \
    && xargs -a /tmp/packages apt-get install -y -qq --no-install-recommends \
      ca-certificates fontconfig fonts-dejavu-core \
    && find /usr/share/fonts /usr/local/share/fonts -type d -exec touch -d 2000-01-01 {} + \
    && fc-cache --system-only --force \
    && rm -rf /tmp/packages /var/lib/apt/lists/* /var/cache/apt/* \
    && install -d -o 10001 -g 10001 /var/lib/trihit
COPY --from=build /out/bin /usr/local/bin
COPY samples/keep.obj samples/keep-triggers.obj /usr/share/trihit/

# A number, because Kubernetes cannot tell from a name that the user is not root.
USER 10001:10001
# [::] is every address, of IPv4 and of IPv6. There trihitd starts only with tokens, client
# certificates or --allow-anonymous.
ENV TRIHIT_LISTEN=[::]:7341 TRIHIT_DATA_DIR=/var/lib/trihit
VOLUME /var/lib/trihit
EXPOSE 7341
HEALTHCHECK --interval=5s --timeout=3s --start-period=60s CMD ["trihit", "health"]
CMD ["trihitd"]
