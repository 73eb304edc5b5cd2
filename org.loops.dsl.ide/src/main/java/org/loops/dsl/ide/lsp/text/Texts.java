package org.loops.dsl.ide.lsp.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.Sources;

/** The text of every file at one moment: the editor's where it has one, and else the disk's. */
public final class Texts {
  public static final Texts SAVED = new Texts(Map.of());

  /** Equal for as long as a file's text stays the same. */
  public sealed interface Stamp {}

  private record Open(String text) implements Stamp {}

  private record Saved(FileTime modified, long size) implements Stamp {}

  private record Missing() implements Stamp {}

  private final Map<String, Document> byUri;

  /** Of a file that is open under several URIs, this has the one that was edited last. */
  private final Map<Path, Document> byFile = new HashMap<>();

  private Texts(Map<String, Document> byUri) {
    this.byUri = byUri;
    byUri.values().forEach(each -> byFile.putIfAbsent(identity(each.path()), each));
  }

  /** The canonical path, which is the same through whatever link the file is reached. */
  public static Path identity(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException unsaved) {
      return path.toAbsolutePath().normalize();
    }
  }

  public static Path pathOf(SourceFile file) {
    return Path.of(file.name());
  }

  /** The open documents, the one edited last first. */
  public Collection<Document> documents() {
    return byUri.values();
  }

  public Optional<Document> document(Path path) {
    return Optional.ofNullable(byFile.get(identity(path)));
  }

  public Optional<Document> document(String uri) {
    return Optional.ofNullable(byUri.get(uri));
  }

  public Texts with(Document document) {
    Map<String, Document> next = new LinkedHashMap<>();
    next.put(document.uri(), document);
    byUri.forEach(next::putIfAbsent);
    return new Texts(next);
  }

  public Texts edited(DidChangeTextDocumentParams change) {
    VersionedTextDocumentIdentifier id = change.getTextDocument();
    return document(id.getUri())
        .map(open -> with(open.edited(id.getVersion(), change.getContentChanges())))
        .orElse(this);
  }

  public Texts without(String uri) {
    Map<String, Document> next = new LinkedHashMap<>(byUri);
    next.remove(uri);
    return new Texts(next);
  }

  public boolean has(Path path) {
    return !(stamp(path) instanceof Missing);
  }

  public byte[] read(Path path) throws IOException {
    Optional<Document> document = document(path);
    return document.isPresent() ? document.get().source().getBytes(UTF_8) : Sources.DISK.read(path);
  }

  public Stamp stamp(Path path) {
    Optional<Document> document = document(path);
    if (document.isPresent()) {
      return new Open(document.get().text());
    }
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return new Saved(file.lastModifiedTime(), file.size());
    } catch (IOException unreadable) {
      return new Missing();
    }
  }

  public String uri(Path path) {
    return document(path).map(Document::uri).orElseGet(() -> path.toUri().toString());
  }

  public Location location(Span span) {
    return new Location(uri(pathOf(span.file())), Positions.range(span));
  }

  public WorkspaceEdit workspaceEdit(List<Fix.Edit> edits) {
    Map<String, List<TextEdit>> changes = new LinkedHashMap<>();
    for (Fix.Edit edit : edits) {
      Location place = location(edit.span());
      changes
          .computeIfAbsent(place.getUri(), absent -> new ArrayList<>())
          .add(new TextEdit(place.getRange(), edit.replacement()));
    }
    return new WorkspaceEdit(changes);
  }
}
