import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;

/** A cluster of any Flink from 1.14 on. It runs the statements in 0.json, 1.json..., and answers in 0.job, 1.job... */
public class LabSqlCluster {
    public static void main(String[] arguments) throws Exception {
        var json = new ObjectMapper();
        var cluster = Configuration.fromMap(json.readValue(Path.of("cluster.json").toFile(), Map.class));
        var builder = new MiniClusterConfiguration.Builder().setConfiguration(cluster).setNumSlotsPerTaskManager(32);
        new MiniCluster(builder.build()).start();
        for (int number = 0; ; number++) {
            var file = Path.of(number + ".json");
            while (!Files.exists(file)) {
                Thread.sleep(50);
            }
            Map<String, Object> request = json.readValue(file.toFile(), Map.class);
            var settings = Configuration.fromMap((Map<String, String>) request.get("settings"));
            var tables = StreamTableEnvironment.create(new StreamExecutionEnvironment(settings));
            tables.getConfig().addConfiguration(settings);
            tables.createTemporarySystemFunction("hang", Hang.class);
            TableResult result = null;
            for (String statement : (List<String>) request.get("statements")) {
                result = tables.executeSql(statement);
            }
            Files.writeString(Path.of(number + ".job"), result.getJobClient().orElseThrow().getJobID().toString());
        }
    }

    /** Never returns, as a call to a frozen service does not. No checkpoint can pass it. */
    public static class Hang extends ScalarFunction {
        public Integer eval(Integer value) throws InterruptedException {
            Thread.sleep(Long.MAX_VALUE);
            return value;
        }
    }
}
