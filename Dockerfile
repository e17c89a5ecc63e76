ARG GO_IMAGE=golang:1.26

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The build context has no Git history, so the toolchain cannot tell the version.
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/fakelb/fakelb/internal/base/version.stamped=${VERSION}" \
      -o /out/fakelb ./cmd/fakelb \
 && mkdir -p /out/root/data

FROM scratch
LABEL org.opencontainers.image.title="fakelb" \
      org.opencontainers.image.description="A local server that answers as AWS's ELBv2, Classic ELB and WAFv2 APIs do"
COPY --from=build /out/fakelb /fakelb
# A new volume takes its owner from this directory.
COPY --from=build --chown=65532:65532 /out/root/ /
USER 65532:65532
ENV PATH=/ FAKELB_LISTEN=:4566 FAKELB_DATA=/data/fakelb.db
VOLUME /data
EXPOSE 4566
HEALTHCHECK --interval=2s --timeout=4s --retries=5 CMD ["/fakelb", "health"]
ENTRYPOINT ["/fakelb"]
CMD ["serve"]
