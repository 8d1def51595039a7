# `npm run image` builds the code and gathers this file's context in build/image, and in build/images/PART for each part.
ARG NODE_BASE_IMAGE=node:22-alpine
FROM ${NODE_BASE_IMAGE}

COPY app /app
# The embedded job store. Mount a volume here to keep jobs beyond the container.
COPY --chown=65532:65532 data /data
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
WORKDIR /app
ENV NODE_ENV=production PUZZLED_HOST=:: PUZZLED_DATA_DIR=/data
EXPOSE 50051 8080
ENTRYPOINT ["node", "/app/dist/puzzled.cjs"]
CMD ["serve"]
