import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Runs javac once for each byte of input. It ends with its input, and so with its parent. */
public final class Compiler {
    public static void main(String[] unused) throws Exception {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        while (System.in.read() >= 0) {
            String[] arguments = Files.readString(Path.of("arguments")).split("\0");
            int status;
            try (PrintWriter messages = new PrintWriter("messages", "UTF-8")) {
                status = javac.run(messages, messages, arguments);
            }
            System.out.println("javac status " + status);
        }
    }
}
