package dev.assay.contracts.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StringFormatTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UUID | 243c25e5-a081-43a9-AEAB-6d5d5b6cb5e2 | 243c25e5a08143a9aeab6d5d5b6cb5e2 x243c25e5-a081-43a9-aeab-6d5d5b6cb5e2
            EMAIL | a@example.com o'neil+x@mail.example.com zoë@bücher.example | a@ @example.com a@example a..b@example.com a@b@example.com
            URI | https://example.com/a?b=%20#c urn:x:1 mailto:a@example.com | example.com /a https://example.com/%zz
            HOSTNAME | example.com localhost a-b.example.com. | -a.example.com a..com a_b.example.com
            IPV4 | 192.0.2.1 0.0.0.0 255.255.255.255 | 256.0.0.1 192.0.2 192.0.2.01
            IPV6 | :: ::1 2001:db8:: 1:2:3:4:5:6:7:8 1:2:3:4:5:6:7:: ::ffff:192.0.2.1 1::8 | ::: 1::2::3 1:2:3:4:5:6:7 1:2:3:4::5:6:7:8 12345::
            """, quoteCharacter = '`')
    void matchesWholeValues(StringFormat format, String good, String bad) {
        Pattern pattern = Pattern.compile(format.pattern());
        assertThat(good.split(" "))
                .allMatch(text -> pattern.matcher(text).find())
                .noneMatch(text -> pattern.matcher(text + "\n").find());
        assertThat(bad.split(" ")).noneMatch(text -> pattern.matcher(text).find());
    }
}
