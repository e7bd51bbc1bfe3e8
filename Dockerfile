# GoReleaser builds the binary. It is static and opens no socket, so the image needs nothing else.
FROM scratch
COPY kconv /kconv
USER 65532:65532
WORKDIR /manifests
ENTRYPOINT ["/kconv"]
