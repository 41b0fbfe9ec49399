# One image for every service and the command line, made from the archives that `mvn package` leaves in release/target.
FROM eclipse-temurin:25.0.2_10-jre-noble AS unpacked
ADD release/target/assay-*.tar.gz /unpacked/
RUN mv -T /unpacked/assay-* /opt/assay

FROM eclipse-temurin:25.0.2_10-jre-noble
# The user of Spark's image has this id too, so both can write to the lake.
RUN groupadd --gid 185 assay \
    && useradd --system --uid 185 --gid 185 --create-home --home-dir /var/lib/assay assay \
    && install -d -o assay -g assay -m 700 /var/lib/assay/lake \
    && chmod 755 /var/lib/assay
COPY --from=unpacked /opt/assay /opt/assay
ENV PATH=/opt/assay:$PATH
USER 185:185
WORKDIR /var/lib/assay
CMD ["assay", "--help"]
