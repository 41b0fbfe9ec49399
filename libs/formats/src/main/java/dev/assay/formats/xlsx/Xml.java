package dev.assay.formats.xlsx;

import dev.assay.formats.input.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** A cursor over one part of a workbook. Namespaces are ignored: the strict and the usual form differ in little else. */
final class Xml implements Closeable {
    /** How a workbook writes a character that XML cannot hold. */
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private final InputStream in;
    private final XMLStreamReader reader;
    private int depth;

    Xml(InputStream in) throws IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        // With no DTD there is nothing to expand, but newer JDKs count each &amp; against these.
        factory.setProperty("jdk.xml.totalEntitySizeLimit", "0");
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", "0");
        this.in = in;
        try {
            this.reader = factory.createXMLStreamReader(in);
        } catch (XMLStreamException e) {
            throw new Damaged(e);
        }
    }

    /** Of the element that has just begun. */
    int depth() {
        return depth;
    }

    /** Moves to the next element anywhere in the part; false at its end. */
    boolean next() throws IOException {
        return nextWithin(0);
    }

    /** Moves to the next element within the one at this depth; false at that one's end. */
    boolean nextWithin(int outer) throws IOException {
        while (depth >= outer && reader.getEventType() != XMLStreamConstants.END_DOCUMENT) {
            if (advance() == XMLStreamConstants.START_ELEMENT) {
                return true;
            }
        }
        return false;
    }

    boolean isAt(String element) {
        return reader.isStartElement() && reader.getLocalName().equals(element);
    }

    /** Empty if there is none. */
    String attribute(String name) {
        return Objects.requireNonNullElse(reader.getAttributeValue(null, name), "");
    }

    boolean flag(String name) {
        return attribute(name).equals("1") || attribute(name).equals("true");
    }

    /** Reads to the end of the current element. */
    String text() throws IOException {
        StringBuilder text = new StringBuilder();
        appendText(text);
        return unescaped(text.toString());
    }

    /** The same for text in runs of several fonts, without the phonetic hints that Japanese text carries. */
    String richText() throws IOException {
        StringBuilder text = new StringBuilder();
        int outer = depth;
        while (nextWithin(outer)) {
            if (isAt("t")) {
                appendText(text);
            } else if (isAt("rPh")) {
                appendText(new StringBuilder());
            }
        }
        return unescaped(text.toString());
    }

    private void appendText(StringBuilder text) throws IOException {
        int outer = depth;
        while (depth >= outer) {
            int event = advance();
            if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
                text.append(reader.getTextCharacters(), reader.getTextStart(), reader.getTextLength());
            }
            if (text.length() > Limits.RECORD_BYTES) {
                throw Limits.recordTooLong();
            }
        }
    }

    private static String unescaped(String text) {
        return text.contains("_x")
                ? ESCAPE.matcher(text)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))))
                : text;
    }

    private int advance() throws IOException {
        try {
            int event = reader.next();
            depth += event == XMLStreamConstants.START_ELEMENT ? 1 : event == XMLStreamConstants.END_ELEMENT ? -1 : 0;
            return event;
        } catch (XMLStreamException e) {
            throw new Damaged(e);
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
