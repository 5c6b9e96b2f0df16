package flyloft.files;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Call;
import flyloft.sandbox.Caller;
import flyloft.sandbox.Connection;
import flyloft.sandbox.Reply;
import flyloft.sandbox.Sandbox;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sends the file requests to a real server. */
record FileSandbox(Sandbox sandbox) {
  Map<String, Reply> send(List<Call> calls) {
    Caller node = sandbox.node(FileFixture.NODE);
    Map<String, Reply> replies = new LinkedHashMap<>();
    Connection connection = node.connect();
    for (Call call : calls) {
      Reply reply = connection.send(call);
      assertThat(replies.put(Recording.label(call), reply)).as("an earlier " + call).isNull();
      if (reply.header("Connection").equals("close")) {
        connection.close();
        connection = node.connect();
      }
    }
    connection.close();
    return replies;
  }

  Map<String, String> normalise(Map<String, Reply> replies) {
    Recording recording = new Recording(sandbox.directory());
    Map<String, String> answers = new LinkedHashMap<>();
    replies.forEach((label, reply) -> answers.put(label, recording.normalise(reply)));
    return answers;
  }
}
