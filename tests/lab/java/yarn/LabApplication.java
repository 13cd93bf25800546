import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationAttemptState;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.Records;

/** An unmanaged application with a given type and page. It writes its id to `id`, and ends as the file `end` says. */
public class LabApplication {
  public static void main(String[] args) throws Exception {
    var conf = new YarnConfiguration();
    var yarn = YarnClient.createYarnClient();
    yarn.init(conf);
    yarn.start();
    var context = yarn.createApplication().getApplicationSubmissionContext();
    context.setApplicationType(args[0]);
    context.setUnmanagedAM(true);
    context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    var id = yarn.submitApplication(context);
    while (yarn.getApplicationAttempts(id).stream()
        .noneMatch(attempt -> attempt.getYarnApplicationAttemptState() == YarnApplicationAttemptState.LAUNCHED)) {
      Thread.sleep(100);
    }
    var user = UserGroupInformation.getCurrentUser();
    var token = yarn.getAMRMToken(id);
    user.addToken(token);
    var master = ClientRMProxy.createRMProxy(conf, ApplicationMasterProtocol.class);
    master.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("localhost", 0, args[1]));
    Files.writeString(Path.of("id"), id.toString());
    while (!Files.exists(Path.of("end"))) {
      Thread.sleep(100);
    }
    var end = Files.readString(Path.of("end")).split("\n", 2);
    var request = FinishApplicationMasterRequest.newInstance(FinalApplicationStatus.valueOf(end[0]), end[1], "");
    while (!master.finishApplicationMaster(request).getIsUnregistered()) {
      Thread.sleep(100);
    }
    System.exit(0);
  }
}
