import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;

/** Posts files with Java's default client, which asks for `Upgrade: h2c`, as INCEpTION's does. */
public class Post {
    public static void main(String[] arguments) throws Exception {
        var client = HttpClient.newHttpClient();
        for (int i = 0; i < arguments.length; i += 2) {
            var request = HttpRequest.newBuilder(URI.create(arguments[i]))
                    .header("Content-Type", "application/json")
                    .timeout(Duration.ofSeconds(60))
                    .POST(HttpRequest.BodyPublishers.ofFile(Path.of(arguments[i + 1])))
                    .build();
            var answer = Path.of(arguments[i + 1] + ".answer");
            var response = client.send(request, HttpResponse.BodyHandlers.ofFile(answer));
            System.out.println(response.statusCode());
        }
    }
}
