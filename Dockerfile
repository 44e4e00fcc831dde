# An image of the stock server. docs/deploying.md says how to run it, and how to
# make one of a server of your own.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/dunlin ./cmd/dunlin && mkdir /out/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/dunlin /dunlin
# For checkpoints and certificates. A new volume that is mounted here takes its owner.
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
ENV DUNLIN_ADDR=:7777
EXPOSE 7777/tcp 7777/udp
ENTRYPOINT ["/dunlin", "serve"]
