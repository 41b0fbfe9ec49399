package dev.assay.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.lang.syntax.elements.GivenClassesConjunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules between the modules, held against the classes that they have compiled. */
class ArchitectureTest {
    private static final String LAKE = "dev.assay.tables.Lake";

    private final JavaClasses product = Compiled.CLASSES;

    /** @param modules a pattern for their folders */
    private static DescribedPredicate<JavaClass> in(String modules) {
        Pattern place = Pattern.compile(Pattern.quote(Stack.ROOT.toUri().getPath()) + "(" + modules + ")/target/.*");
        return describe(
                "are in " + modules,
                type -> type.getSource()
                        .map(source -> source.getUri().getPath())
                        .filter(place.asMatchPredicate())
                        .isPresent());
    }

    /** @param methods a pattern for their full names, without the parameters */
    private static DescribedPredicate<JavaMethodCall> to(String methods) {
        return describe(
                "the target is " + methods,
                call -> (call.getTargetOwner().getName() + "." + call.getName()).matches(methods));
    }

    private void forbid(GivenClassesConjunction none, String... packages) {
        none.should().dependOnClassesThat().resideInAnyPackage(packages).check(product);
    }

    private static List<Path> sourcesOf(Path module) throws IOException {
        try (Stream<Path> files = Files.walk(module.resolve("src/main/java"))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.assay.(**)").should().beFreeOfCycles().check(product);
    }

    @Test
    void everyModuleSaysWhatItIsFor() {
        assertThat(Compiled.MODULES)
                .allSatisfy(
                        module -> assertThat(sourcesOf(module)).anyMatch(file -> file.endsWith("package-info.java")));
    }

    @ParameterizedTest
    @CsvSource({
        "ingest-service/app,",
        "silver-service/app,",
        "gold-service/app,",
        "contract-service,",
        "query-service,",
        "workflows/worker,",
        "engines/spark,",
        "cli/app,",
        "ingest-service/core, ingest-service/app|cli/(sandbox|dbt|app)",
        "silver-service/core, silver-service/app|cli/sandbox|cli/app",
        "gold-service/core, gold-service/app",
        "libs/producer,",
        "cli/contract, cli/app",
        "cli/sandbox, cli/(dbt|app)",
        "cli/dbt, cli/app",
        "cli/backup, cli/app"
    })
    void aServicesModuleHasNoOtherUsers(String module, String users) {
        classes()
                .that(in(module))
                .should()
                .onlyHaveDependentClassesThat(in(users == null ? module : module + "|" + users))
                .check(product);
    }

    @Test
    void filesAndSqlAreAnalysedWithNeitherAnEngineNorATable() {
        forbid(
                noClasses().that(in("libs/(formats|sql)")),
                "org.duckdb..",
                "org.apache.iceberg..",
                "dev.assay.tables..",
                "dev.assay.engine..");
    }

    @Test
    void whatProducersDownloadKnowsNoEngineTableOrStack() {
        forbid(
                noClasses().that(in("libs/producer|cli/contract")),
                "org.apache.iceberg..",
                "dev.assay.[tables|engine|sql|stack|sandbox]..");
        forbid(noClasses().that().resideInAPackage("dev.assay.producer"), "org.apache.kafka..");
    }

    @Test
    void theClientNeedsJacksonAlone() {
        classes()
                .that(in("libs/(core|api|client)"))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "java..",
                        "javax.net.ssl",
                        "org.jspecify..",
                        "com.fasterxml.jackson..",
                        "dev.assay.[core|api|client]..")
                .check(product);
    }

    @Test
    void librariesEnginesAndCoresArePlainJavaButForTheKits() {
        forbid(
                noClasses()
                        .that(in("libs/(?!.*-kit/)[^/]+|engines/[^/]+|[^/]+/core|cli/(sandbox|dbt|contract|backup)")),
                "io.quarkus..",
                "io.vertx..",
                "io.smallrye..",
                "io.temporal..",
                "jakarta.enterprise..",
                "jakarta.inject..",
                "jakarta.ws..",
                "org.eclipse.microprofile..",
                "dev.assay.kit..",
                "dev.assay.workflows..");
    }

    @Test
    void theCommandLineReachesAStackOnlyThroughRest() {
        forbid(
                noClasses().that(in("cli/app")),
                "dev.assay.kit..",
                "dev.assay.workflows..",
                "io.temporal..",
                "org.jdbi..");
        noClasses()
                .that(in("cli/.*"))
                .should()
                .callMethodWhere(to(LAKE + ".inPostgres"))
                .check(product);
    }

    @Test
    void workflowsPassReferencesAndNeverRows() {
        forbid(
                noClasses().that(in("workflows/.*")),
                "dev.assay.[tables|engine]..",
                "org.apache.iceberg..",
                "org.duckdb..");
    }

    @Test
    void aWorkflowsCodeGivesTheSameStepsWhenItIsReplayed() {
        GivenClassesConjunction workflows = noClasses().that().resideInAPackage("dev.assay.workflows.definitions");
        forbid(workflows, "java.sql..", "java.nio.file..", "org.jdbi..", "java.util.concurrent");
        workflows
                .should()
                .callMethodWhere(
                        to(
                                "java.time.\\w+.now|java.time.Clock.*|java.lang.(Thread|System).*|java.(lang.Math|util.UUID).random.*"))
                .check(product);
    }

    @Test
    void onlyIngestServiceReadsUsersFiles() {
        forbid(noClasses().that(in("(silver|gold|query|contract)-service.*")), "dev.assay.formats.[csv|json|xlsx]..");
    }

    @Test
    void queryServiceAndTheRegistryChangeNoTable() {
        noClasses()
                .that(in("query-service|contract-service"))
                .should()
                .callMethodWhere(to(LAKE + ".(begin|purge)"))
                .check(product);
    }

    @Test
    void noServiceHasADuckDbThatMayOpenAnyFile() {
        classes()
                .that()
                .haveSimpleName("ForeignTables")
                .should()
                .onlyHaveDependentClassesThat(in("cli/dbt|engines/duckdb"))
                .check(product);
    }

    @Test
    void everyCommitGoesThroughATransaction() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.assay.tables")
                .should()
                .callMethodWhere(to("org.apache.iceberg.*\\.commit(Transaction)?"))
                .check(product);
    }

    @Test
    void onlyTheEngineKnowsDuckDb() {
        forbid(noClasses().that().resideOutsideOfPackage("dev.assay.engine.duckdb"), "org.duckdb..");
    }

    @Test
    void everyRouteSaysWhoMayCallIt() {
        methods()
                .that(describe(
                        "are routes",
                        method -> Stream.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
                                .anyMatch(verb -> method.isAnnotatedWith("jakarta.ws.rs." + verb))))
                .should()
                .beAnnotatedWith("dev.assay.kit.access.Allowed")
                .check(product);
    }

    @Test
    void packagesAreNamedForWhatTheyDo() {
        noClasses()
                .should()
                .resideInAnyPackage("..util..", "..impl..", "..dto..", "..manager..")
                .check(product);
    }
}
