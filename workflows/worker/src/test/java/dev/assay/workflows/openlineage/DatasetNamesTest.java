package dev.assay.workflows.openlineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Feed;
import dev.assay.api.lineage.DatasetFeed;
import dev.assay.api.sources.Place;
import dev.assay.core.TableName;
import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.filesystem.FilesystemDatasetUtils;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatasetNamesTest {
    private static final TableName DAILY = TableName.parse("gold.daily");

    private final DatasetNames names = new DatasetNames(
            "assay",
            URI.create("https://assay.invalid/"),
            "jdbc:postgresql://db.invalid/assay?sslmode=verify-full&password=secret",
            Map.of("SHOP", "postgres://me:secret@shop.invalid:6432/shop?sslmode=require", "HOST", "shop.invalid"));

    @ParameterizedTest
    @CsvSource({
        "/a lake/metadata/gold/daily, file:/a%20lake/metadata/gold/daily",
        "file:///a lake/gold/daily, file:/a%20lake/gold/daily",
        "s3://acme-gold/daily, s3://acme-gold/daily"
    })
    void aTableHasTheNameThatOpenLineagesOwnClientGivesItsFolder(String location, URI uri) {
        DatasetIdentifier table = names.table(DAILY, Optional.of(location + "/metadata/1.metadata.json"));

        assertThat(text(table)).isEqualTo(text(FilesystemDatasetUtils.fromLocation(uri)));
        assertThat(table.getSymlinks())
                .map(link -> link.getNamespace() + " " + link.getName())
                .containsExactly(
                        "https://assay.invalid/iceberg gold.daily", text(names.table(DAILY, Optional.empty())));
    }

    @Test
    void aCopyIsATableOfPostgres() {
        assertThat(text(names.copy(DAILY))).isEqualTo("postgres://db.invalid:5432 assay.gold.daily");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            ${SHOP},                                 Orders,           postgres://shop.invalid:6432 shop.public.orders
            postgresql://me:${UNSET}@${HOST}/shop,   'sales."Orders"', postgres://shop.invalid:5432 shop.sales.Orders
            jdbc:postgresql://${HOST}/shop?user=a@b, sales.orders,     postgres://shop.invalid:5432 shop.sales.orders
            ${UNSET},                                orders,           assay source:orders:postgres:shop
            postgresql://me:se/cret@${HOST}/shop,    orders,           assay source:orders:postgres:shop
            """)
    void soIsASourcesTableWithoutItsLogin(String url, String table, String expected) {
        List<Place.Changes.Captured> captured =
                List.of(new Place.Changes.Captured("other", "other"), new Place.Changes.Captured(table, "orders"));

        assertThat(source(new Place.Postgres(url, null, null, table, null, null, null)))
                .isEqualTo(expected);
        assertThat(source(new Place.Changes(url, null, null, captured, 1))).isEqualTo(expected);
    }

    @Test
    void aTopicIsNamedForItsFirstServerAndAFolderForItsPath() {
        assertThat(source(new Place.Kafka(
                        "${HOST}:9092, b.invalid:9092", "orders", false, null, null, null, 1, null, false)))
                .isEqualTo("kafka://shop.invalid:9092 orders");
        assertThat(source(new Place.Folder("/srv/drop", null, Duration.ZERO))).isEqualTo("file /srv/drop");
        assertThat(source(new Place.Deliveries("/srv/drop", Duration.ZERO))).isEqualTo("file /srv/drop");
    }

    private String source(Place place) {
        return text(names.source(new DatasetFeed("orders", Feed.Kind.POSTGRES, "shop"), Optional.of(place)));
    }

    private static String text(DatasetIdentifier dataset) {
        return dataset.getNamespace() + " " + dataset.getName();
    }
}
