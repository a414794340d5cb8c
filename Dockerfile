FROM rust:1.95.0-bookworm AS build
WORKDIR /source
COPY . .
RUN packaging/image-root /image

FROM scratch
LABEL org.opencontainers.image.title="tenantgate" \
      org.opencontainers.image.description="A multi-tenancy proxy, admission engine and controller for Kubernetes" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /image /
USER 65532:65532
EXPOSE 8080 8081 9001 9443
ENTRYPOINT ["/usr/local/bin/tenantgate"]
