package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium with a new profile. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(program("chromium"))
                .addArguments(
                        "--headless",
                        "--window-size=1440,1100",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (new UnixSystem().getUid() == 0) {
            // Chromium refuses root otherwise.
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, Level.WARNING.getName()));
        // Given both programs, Selenium looks for no downloads.
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(program("chromedriver"))
                        .build(),
                options);
    }

    private static File program(String name) {
        Optional<File> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, name))
                .filter(File::canExecute)
                .findFirst();
        Needs.that(found.isPresent(), name + " is not on PATH; Debian has chromium and chromium-driver");
        return found.orElseThrow();
    }

    Browser open(String url) {
        driver.get(url);
        return this;
    }

    Browser signIn(Stack stack, String token) {
        return open(linkIn(stack.assayWith(Map.of("ASSAY_TOKEN", token), "", "console")))
                .shows("Overview");
    }

    static String linkIn(Result command) {
        return Pattern.compile("http\\S+/console/\\S+")
                .matcher(command.exits(0).out())
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    Browser asPhone() {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 375, "height", 800, "deviceScaleFactor", 1, "mobile", false));
        return this;
    }

    Browser savingTo(Path folder) {
        driver.executeCdpCommand(
                "Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", folder.toString()));
        return this;
    }

    /** Types into the field of the open dialog that has this label; a path chooses that file. */
    Browser fill(String label, Object text) {
        return eventually(() -> {
            WebElement field = driver.findElement(By.xpath("//dialog//label[starts-with(span, '" + label + "')]/*[2]"));
            field.clear();
            field.sendKeys(text.toString());
        });
    }

    /** Sends the open dialog's form, and waits until the server has taken it. */
    Browser confirm() {
        click("//dialog//button[@class='primary']");
        return eventually(() -> assertThat(texts("dialog")).isEmpty());
    }

    String text() {
        return driver.findElement(By.tagName("main")).getText().replaceAll("\\s+", " ");
    }

    Browser reload() {
        driver.navigate().refresh();
        return this;
    }

    String url() {
        return driver.getCurrentUrl();
    }

    /** Waits until the page has loaded and shows all of the texts. */
    Browser shows(String... texts) {
        return eventually(() -> {
            assertThat(driver.findElements(By.cssSelector("[aria-busy=true]"))).isEmpty();
            String shown = text();
            Stream.of(texts).forEach(text -> assertThat(shown).contains(text));
        });
    }

    /** Clicks what the XPath finds within the page. */
    Browser click(String xpath) {
        return eventually(() -> driver.findElement(By.xpath(xpath)).click());
    }

    Browser follow(String linkText) {
        return eventually(() -> driver.findElement(By.partialLinkText(linkText)).click());
    }

    /** Types into whatever has the focus. */
    Browser press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
        return this;
    }

    WebElement focused() {
        return driver.switchTo().activeElement();
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    List<String> texts(String selector) {
        return all(selector).stream().map(WebElement::getText).toList();
    }

    Object evaluate(String script) {
        return driver.executeScript(script);
    }

    /** What scripts threw and the policy refused since the last call, but not the API's refusals. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("the server responded with a status of 4"))
                .toList();
    }

    byte[] screenshot() {
        return driver.getScreenshotAs(OutputType.BYTES);
    }

    private Browser eventually(Runnable step) {
        await().atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(30))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step::run);
        return this;
    }

    @Override
    public void close() {
        driver.quit();
    }
}
