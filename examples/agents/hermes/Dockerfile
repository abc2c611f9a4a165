FROM nousresearch/hermes-agent
RUN apt-get update \
  && apt-get install --yes --no-install-recommends curl gh git jq \
  && rm -rf /var/lib/apt/lists/*
# The drive script gives Hermes a workspace under /tmp.
ENV HERMES_WRITE_SAFE_ROOT=/tmp
WORKDIR /app
COPY drive.py ./
USER hermes
# The base image's entry point starts its gateway's services, and one task needs none of them.
ENTRYPOINT []
CMD ["python3", "drive.py"]
