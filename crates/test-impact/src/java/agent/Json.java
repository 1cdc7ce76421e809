package sbst;

import java.util.Arrays;

/** Text that is JSON already. */
final class Json {
    private final String text;

    private Json(String text) {
        this.text = text;
    }

    /** An object of these keys and values in turn. */
    static Json object(Object... pairs) {
        StringBuilder text = new StringBuilder("{");
        for (int at = 0; at < pairs.length; at += 2) {
            write(text.append(at == 0 ? "" : ","), pairs[at]);
            write(text.append(':'), pairs[at + 1]);
        }
        return new Json(text.append('}').toString());
    }

    /** One case of an enum, as serde spells it. */
    static Json variant(String name, Object... values) {
        return object(name, values.length == 1 ? values[0] : Arrays.asList(values));
    }

    private static void write(StringBuilder text, Object value) {
        if (value instanceof Iterable) {
            String comma = "";
            text.append('[');
            for (Object item : (Iterable<?>) value) {
                write(text.append(comma), item);
                comma = ",";
            }
            text.append(']');
        } else if (value instanceof String) {
            text.append('"');
            for (char letter : ((String) value).toCharArray()) {
                if (letter < ' ' || letter == '"' || letter == '\\') {
                    text.append("\\u").append(Integer.toHexString(0x10000 + letter), 1, 5);
                } else {
                    text.append(letter);
                }
            }
            text.append('"');
        } else {
            text.append(value);
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
