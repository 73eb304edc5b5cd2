package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.loops.dsl.ide.cli.Main;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** One test's directory, in the workspace of the server that all tests share. */
record Project(Editor editor, Path directory) implements AutoCloseable {
  /** What {@code JASMINPATH} calls {@code Env}, below the workspace. */
  static final String LIBRARY = "env lib";

  /** Gives each test that asks for one a project. */
  static final class Provider implements ParameterResolver {
    private static final ExtensionContext.Namespace OWN =
        ExtensionContext.Namespace.create(Project.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Project.class;
    }

    @Override
    public Project resolveParameter(ParameterContext parameter, ExtensionContext context) {
      ExtensionContext.Store shared = context.getRoot().getStore(OWN);
      Path root =
          shared.getOrComputeIfAbsent(
              "root", key -> Tools.directory().resolve("my workspace"), Path.class);
      Editor editor = shared.getOrComputeIfAbsent("editor", key -> start(root), Editor.class);
      Project project = new Project(editor, root.resolve("test " + editor.nextVersion()));
      context.getStore(OWN).put(project.directory(), project);
      return project;
    }
  }

  private static Editor start(Path root) {
    try {
      return new Editor(command(root), root, Editor.modern());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ProcessBuilder command(Path root, String... flags) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Tools.ROOT.resolve("org.loops.dsl.ide/src/release/lib/jvm.options"),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "lsp"));
    command.addAll(List.of(flags));
    ProcessBuilder process = new ProcessBuilder(command);
    process.environment().put("JASMINPATH", "Env=" + root.resolve(LIBRARY));
    return process.redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  Path write(String name, String text) {
    return Tools.write(directory.resolve(name).normalize(), text);
  }

  /** Saves the text, opens the file, and waits for its diagnostics. */
  Buffer open(String name, String text) {
    Path file = write(name, text);
    editor.settle(() -> editor.open(file, text));
    return editor.buffers().get(editor.buffers().size() - 1);
  }

  Buffer open(String text) {
    return open("main.jazz", text);
  }

  /** Applies the edit to open and to closed files. */
  void apply(WorkspaceEdit edit) {
    edit.getChanges()
        .forEach(
            (uri, edits) -> {
              Path file = Editor.pathOf(uri);
              Tools.write(file, Buffer.edited(text(file), edits));
              buffer(file).ifPresent(open -> open.apply(edits));
            });
  }

  /** Runs the compiler on the file as the editor has it. It must have nothing to say. */
  Compiled compile(Buffer entry) {
    Compiled compiled = Compiled.file(Tools.write(entry.path(), entry.text()));
    assertThat(compiled.messages()).isEmpty();
    return compiled;
  }

  /** As in {@code main.jazz:3 text}. */
  String describe(Location location) {
    Path file = Editor.pathOf(location.getUri());
    return "%s:%d %s"
        .formatted(
            directory.relativize(file),
            location.getRange().getStart().getLine() + 1,
            Buffer.slice(text(file), location.getRange()));
  }

  String text(Path file) {
    return buffer(file).map(Buffer::text).orElseGet(() -> Tools.read(file));
  }

  private Optional<Buffer> buffer(Path file) {
    return editor.buffers().stream().filter(each -> each.path().equals(file)).findFirst();
  }

  void configure(String section) {
    var params =
        new DidChangeConfigurationParams(JsonParser.parseString("{\"loopc\": " + section + "}"));
    editor.settle(() -> editor.server().getWorkspaceService().didChangeConfiguration(params));
  }

  @Override
  public void close() {
    editor.buffers().forEach(Buffer::close);
    // A rename heeds every file of the workspace.
    if (Files.exists(directory)) {
      Tools.delete(directory);
    }
  }
}
