package org.loops.dsl.ide.lsp;

import com.google.common.base.Throwables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.loops.dsl.PassFailure;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ide.lsp.protocol.Client;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures.Feature;
import org.loops.dsl.ide.lsp.text.Document;
import org.loops.dsl.ide.lsp.workspace.Build;
import org.loops.dsl.ide.lsp.workspace.Diagnostics;
import org.loops.dsl.ide.lsp.workspace.MissingFiles;
import org.loops.dsl.ide.lsp.workspace.ProofView;
import org.loops.dsl.ide.lsp.workspace.Workspace;

/**
 * Sends the diagnostics of every open file's program after each edit: the front end's at once, and
 * the back end's and then the validator's when they are done. Each has a thread, on which only the
 * newest edit is worked on.
 */
final class Publisher {
  /** The diagnostics by URI. A mistake that two programs share is listed once. */
  private static final class Findings {
    final SetMultimap<String, org.eclipse.lsp4j.Diagnostic> byFile = LinkedHashMultimap.create();
  }

  private final Client client;
  private final ClientFeatures features;
  private final Executor frontEnd = Executors.newSingleThreadExecutor(Workers::thread);
  private final Executor backEnd = Executors.newSingleThreadExecutor(Workers::thread);
  private final Executor validator = Executors.newSingleThreadExecutor(Workers::thread);
  private final Map<String, PublishDiagnosticsParams> shown = new HashMap<>();
  private Findings lastOfFrontEnd = new Findings();

  Publisher(Client client, ClientFeatures features) {
    this.client = client;
    this.features = features;
  }

  void refresh(Workspace workspace) {
    frontEnd.execute(() -> check(workspace));
  }

  private void check(Workspace workspace) {
    Findings findings = new Findings();
    Set<Build> builds = new LinkedHashSet<>();
    for (Document document : workspace.texts().documents()) {
      if (workspace.isSuperseded()) {
        return;
      }
      Build build = workspace.build(workspace.entryOf(document.path()));
      if (builds.add(build)) {
        addChecked(build, workspace, findings);
      }
    }
    publishChanges(findings, workspace);
    backEnd.execute(() -> compile(builds, workspace));
  }

  private void addChecked(Build build, Workspace workspace, Findings findings) {
    try {
      addMarked(build.checked().diagnostics(), build, workspace, findings);
    } catch (PassFailure bug) {
      add(bug.diagnostics(), workspace, findings);
      addBug(bug, build, workspace, findings);
    }
  }

  private void compile(Set<Build> builds, Workspace workspace) {
    Findings findings = new Findings();
    List<Build> unproved = new ArrayList<>();
    for (Build build : builds) {
      if (workspace.isSuperseded()) {
        return;
      }
      if (!build.isChecked()) {
        addChecked(build, workspace, findings);
        continue;
      }
      Optional<ProofView> proofs = build.proofs();
      if (proofs.isEmpty()) {
        unproved.add(build);
      }
      try {
        addMarked(build.diagnostics(), build, workspace, findings);
        add(build.testFailures(), workspace, findings);
        proofs.ifPresent(done -> add(done.diagnostics(), workspace, findings));
        build.machine().failure().ifPresent(bug -> addBug(bug, build, workspace, findings));
      } catch (CancellationException overtaken) {
        return;
      } catch (PassFailure bug) {
        addMarked(build.machine().diagnostics(), build, workspace, findings);
        addBug(bug, build, workspace, findings);
      }
    }
    publishAll(findings, workspace);
    unproved.forEach(build -> validator.execute(() -> validate(build, workspace, findings)));
  }

  /** Only the validator's thread adds to these findings, once the back end has published them. */
  private void validate(Build build, Workspace workspace, Findings findings) {
    if (workspace.isSuperseded()) {
      return;
    }
    try {
      build.validate();
      add(build.proofs().orElseThrow().diagnostics(), workspace, findings);
    } catch (CancellationException overtaken) {
      return;
    } catch (PassFailure bug) {
      addBug(bug, build, workspace, findings);
    }
    publishAll(findings, workspace);
  }

  /**
   * Publishes only files whose front-end diagnostics have changed. Otherwise the back end's errors
   * would vanish and return with each keystroke.
   */
  private synchronized void publishChanges(Findings findings, Workspace workspace) {
    if (!workspace.isSuperseded()) {
      Set<String> files = new LinkedHashSet<>(findings.byFile.keySet());
      files.addAll(lastOfFrontEnd.byFile.keySet());
      files.removeIf(uri -> findings.byFile.get(uri).equals(lastOfFrontEnd.byFile.get(uri)));
      files.forEach(uri -> publish(uri, findings, workspace));
      lastOfFrontEnd = findings;
    }
  }

  private synchronized void publishAll(Findings findings, Workspace workspace) {
    if (!workspace.isSuperseded()) {
      Set<String> files = new LinkedHashSet<>(shown.keySet());
      files.addAll(findings.byFile.keySet());
      workspace.texts().documents().forEach(document -> files.add(document.uri()));
      files.forEach(uri -> publish(uri, findings, workspace));
      if (features.has(Feature.SHOWS_LISTINGS)) {
        client.listingsChanged();
      }
      // An edit of a caller can make a variable in another file secret.
      if (features.has(Feature.REFRESHES_TOKENS)) {
        var unused = client.refreshSemanticTokens();
      }
      if (features.has(Feature.REFRESHES_HINTS)) {
        var unused = client.refreshInlayHints();
      } else if (features.has(Feature.REFRESHES_LENSES)) {
        // Eclipse announces only this, and draws its hints again together with its lenses.
        var unused = client.refreshCodeLenses();
      }
    }
  }

  private void publish(String uri, Findings findings, Workspace workspace) {
    Optional<Integer> version = workspace.texts().document(uri).map(Document::version);
    PublishDiagnosticsParams message =
        new PublishDiagnosticsParams(
            uri, List.copyOf(findings.byFile.get(uri)), version.orElse(null));
    if (!message.equals(shown.put(uri, message))) {
      client.publishDiagnostics(message);
    }
    if (version.isEmpty() && message.getDiagnostics().isEmpty()) {
      shown.remove(uri);
    }
  }

  /**
   * Adds the diagnostics, and marks each open file of this build if a required file or a sliced
   * function is missing.
   */
  private void addMarked(
      List<Diagnostic> found, Build build, Workspace workspace, Findings findings) {
    MissingFiles missing = new MissingFiles(build, workspace.settings());
    for (Document document : workspace.texts().documents()) {
      if (workspace.entryOf(document.path()).equals(build.entry())) {
        build.tree(document.path()).stream()
            .flatMap(tree -> missing.marksIn(tree.file()).stream())
            .forEach(mark -> add(List.of(mark.diagnostic()), workspace, findings));
        for (String message : build.unknownSlices()) {
          findings.byFile.put(document.uri(), Diagnostics.ofSlice(message));
        }
      }
    }
    add(missing.others(found), workspace, findings);
  }

  private void add(List<Diagnostic> diagnostics, Workspace workspace, Findings findings) {
    for (Diagnostic each : diagnostics) {
      if (workspace.settings().shows(each)) {
        findings.byFile.put(
            workspace.texts().location(each.span()).getUri(),
            Diagnostics.translate(each, workspace, features));
      }
    }
  }

  private void addBug(PassFailure bug, Build build, Workspace workspace, Findings findings) {
    client.logMessage(new MessageParams(MessageType.Error, Throwables.getStackTraceAsString(bug)));
    findings.byFile.put(workspace.texts().uri(build.entry()), Diagnostics.translate(bug));
  }
}
