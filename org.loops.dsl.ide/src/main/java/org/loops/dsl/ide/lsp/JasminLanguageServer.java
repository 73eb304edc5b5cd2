package org.loops.dsl.ide.lsp;

import com.google.common.base.Suppliers;
import com.google.inject.Guice;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.eclipse.lsp4j.ApplyWorkspaceEditParams;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CodeLens;
import org.eclipse.lsp4j.CodeLensParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidChangeWorkspaceFoldersParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.DocumentFormattingParams;
import org.eclipse.lsp4j.DocumentHighlight;
import org.eclipse.lsp4j.DocumentHighlightParams;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.FoldingRange;
import org.eclipse.lsp4j.FoldingRangeRequestParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.InlayHint;
import org.eclipse.lsp4j.InlayHintParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PrepareRenameDefaultBehavior;
import org.eclipse.lsp4j.PrepareRenameParams;
import org.eclipse.lsp4j.PrepareRenameResult;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.SemanticTokens;
import org.eclipse.lsp4j.SemanticTokensParams;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.SignatureHelp;
import org.eclipse.lsp4j.SignatureHelpParams;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextDocumentPositionParams;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.WorkspaceSymbol;
import org.eclipse.lsp4j.WorkspaceSymbolParams;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Either3;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.eclipse.xtext.ide.server.LanguageServerImpl;
import org.eclipse.xtext.ide.server.ServerModule;
import org.loops.dsl.Options;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ide.lsp.assist.CallSignatures;
import org.loops.dsl.ide.lsp.assist.Completion;
import org.loops.dsl.ide.lsp.edits.CodeActions;
import org.loops.dsl.ide.lsp.edits.Formatting;
import org.loops.dsl.ide.lsp.edits.Rename;
import org.loops.dsl.ide.lsp.navigation.Folds;
import org.loops.dsl.ide.lsp.navigation.Mentions;
import org.loops.dsl.ide.lsp.navigation.Navigation;
import org.loops.dsl.ide.lsp.navigation.Outline;
import org.loops.dsl.ide.lsp.protocol.Client;
import org.loops.dsl.ide.lsp.protocol.ClientFeatures;
import org.loops.dsl.ide.lsp.protocol.Commands;
import org.loops.dsl.ide.lsp.protocol.Connection;
import org.loops.dsl.ide.lsp.protocol.Lifecycle;
import org.loops.dsl.ide.lsp.text.Document;
import org.loops.dsl.ide.lsp.text.Folders;
import org.loops.dsl.ide.lsp.text.ParseCache;
import org.loops.dsl.ide.lsp.text.Texts;
import org.loops.dsl.ide.lsp.text.Uris;
import org.loops.dsl.ide.lsp.views.Highlighting;
import org.loops.dsl.ide.lsp.views.Hovers;
import org.loops.dsl.ide.lsp.views.InlayHints;
import org.loops.dsl.ide.lsp.views.Listing;
import org.loops.dsl.ide.lsp.views.TestLenses;
import org.loops.dsl.ide.lsp.workspace.CheckedFile;
import org.loops.dsl.ide.lsp.workspace.Settings;
import org.loops.dsl.ide.lsp.workspace.Workspace;
import org.loops.dsl.syntax.SourceFormatter;
import org.loops.dsl.syntax.SyntaxTree;

/**
 * Takes each message to the class that answers it. Xtext's request manager keeps edits and requests
 * in order. A request takes the workspace of its moment and leaves the queue, so that no edit
 * waits.
 */
public final class JasminLanguageServer extends LanguageServerImpl {
  private static final long POLL_MILLISECONDS = 1000;

  private final Executor workers = Executors.newCachedThreadPool(Workers::thread);
  private final Supplier<SourceFormatter> formatter = Suppliers.memoize(SourceFormatter::new);
  private final SettingsReader settings;
  private volatile Workspace workspace;
  private volatile Publisher publisher;
  private volatile ClientFeatures features = ClientFeatures.NONE;

  private JasminLanguageServer(Options options, Function<List<String>, Options> flags) {
    settings =
        new SettingsReader(
            flags,
            text -> getLanguageClient().showMessage(new MessageParams(MessageType.Error, text)));
    workspace =
        new Workspace(Texts.SAVED, new Folders(List.of()), Settings.of(options), new ParseCache());
  }

  /**
   * Returns the exit status, when the editor says {@code exit} or closes the input.
   *
   * @param flags gives the options with the words of {@code loopc.compilerFlags} added, or throws
   *     an {@code IllegalArgumentException} with a message for the user
   */
  public static int serve(
      Options options, Function<List<String>, Options> flags, InputStream in, OutputStream out) {
    JasminLanguageServer server = new JasminLanguageServer(options, flags);
    Guice.createInjector(new ServerModule()).injectMembers(server);
    Lifecycle lifecycle = new Lifecycle(server);
    Connection connection = new Connection(lifecycle, in, out);
    server.connect(connection.client());
    server.workers.execute(
        () -> {
          try {
            connection.listen();
          } finally {
            lifecycle.exit();
          }
        });
    var unused =
        Executors.newSingleThreadScheduledExecutor(Workers::thread)
            .scheduleWithFixedDelay(
                server::poll, POLL_MILLISECONDS, POLL_MILLISECONDS, TimeUnit.MILLISECONDS);
    return lifecycle.awaitExit();
  }

  /** An editor reports neither the files in a folder that moves, nor any outside its workspace. */
  private void poll() {
    if (workspace.isStale()) {
      diskChanged();
    }
  }

  @Override
  public CompletableFuture<InitializeResult> initialize(InitializeParams params) {
    features = ClientFeatures.of(params);
    publisher = new Publisher((Client) getLanguageClient(), features);
    Folders folders = new Folders(rootsOf(params));
    workspace =
        workspace.next(
            Texts.SAVED, folders, configured(params.getInitializationOptions(), folders));
    return CompletableFuture.completedFuture(
        new InitializeResult(Capabilities.offeredTo(features), new ServerInfo("loopc")));
  }

  @SuppressWarnings("deprecation") // An editor without workspace folders names only its root.
  private static List<Path> rootsOf(InitializeParams params) {
    return params.getWorkspaceFolders() != null
        ? paths(params.getWorkspaceFolders())
        : Optional.ofNullable(params.getRootUri()).flatMap(Uris::file).stream().toList();
  }

  private static List<Path> paths(List<WorkspaceFolder> folders) {
    return folders.stream().flatMap(folder -> Uris.file(folder.getUri()).stream()).toList();
  }

  private Settings configured(Object json, Folders folders) {
    return settings.read(json, workspace.settings(), folders.roots());
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams params) {
    TextDocumentItem item = params.getTextDocument();
    Document document = new Document(item.getUri(), item.getVersion(), item.getText());
    change(
        old -> old.next(old.texts().with(document), old.folders().listedAgain(), old.settings()));
  }

  @Override
  public void didChange(DidChangeTextDocumentParams params) {
    change(old -> old.next(old.texts().edited(params), old.folders(), old.settings()));
  }

  @Override
  public void didClose(DidCloseTextDocumentParams params) {
    String uri = params.getTextDocument().getUri();
    change(old -> old.next(old.texts().without(uri), old.folders(), old.settings()));
  }

  @Override
  public void didSave(DidSaveTextDocumentParams params) {
    diskChanged();
  }

  @Override
  public void didChangeWatchedFiles(DidChangeWatchedFilesParams params) {
    diskChanged();
  }

  private void diskChanged() {
    change(old -> old.next(old.texts(), old.folders().listedAgain(), old.settings()));
  }

  @Override
  public void didChangeWorkspaceFolders(DidChangeWorkspaceFoldersParams params) {
    change(
        old -> {
          List<Path> roots = new ArrayList<>(old.folders().roots());
          roots.removeAll(paths(params.getEvent().getRemoved()));
          roots.addAll(paths(params.getEvent().getAdded()));
          return old.next(old.texts(), new Folders(roots), old.settings());
        });
  }

  @Override
  public void didChangeConfiguration(DidChangeConfigurationParams params) {
    change(
        old ->
            old.next(old.texts(), old.folders(), configured(params.getSettings(), old.folders())));
  }

  @Override
  public CompletableFuture<Object> executeCommand(ExecuteCommandParams params) {
    String command = params.getCommand();
    if (command.equals(Commands.APPLY_EDIT)) {
      var edit = new ApplyWorkspaceEditParams(Commands.argument(params, 0, WorkspaceEdit.class));
      return getLanguageClient().applyEdit(edit).thenApply(response -> null);
    }
    if (command.equals(Commands.RUN_TEST)) {
      var document = new TextDocumentIdentifier(Commands.argument(params, 0, String.class));
      Position cursor = Commands.argument(params, 1, Position.class);
      return inFile(document, file -> runTest(file, cursor));
    }
    if (!command.equals(Commands.SET_INCLUDE_PATH)) {
      throw Lifecycle.error(
          ResponseErrorCode.MethodNotFound, "loopc has no command `" + command + "`");
    }
    String library = Commands.argument(params, 0, String.class);
    Path directory = Commands.path(params, 1);
    change(old -> old.next(old.texts(), old.folders(), old.settings().with(library, directory)));
    return CompletableFuture.completedFuture(null);
  }

  private Object runTest(CheckedFile file, Position cursor) {
    getLanguageClient().showMessage(TestLenses.run(file, file.at(cursor)));
    publisher.refresh(workspace);
    return null;
  }

  /** Xtext may cancel the second half of a write when another comes, so the first does it all. */
  private void change(UnaryOperator<Workspace> change) {
    var unused =
        getRequestManager()
            .runWrite(
                () -> {
                  workspace = change.apply(workspace);
                  publisher.refresh(workspace);
                  return workspace;
                },
                (cancellation, changed) -> changed);
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      definition(DefinitionParams params) {
    return atCursor(params, (file, cursor) -> Either.forLeft(Navigation.definitions(file, cursor)));
  }

  @Override
  public CompletableFuture<List<? extends Location>> references(ReferenceParams params) {
    boolean withDeclarations = params.getContext().isIncludeDeclaration();
    return atCursor(
        params, (file, cursor) -> Navigation.references(file, cursor, withDeclarations));
  }

  @Override
  public CompletableFuture<List<? extends DocumentHighlight>> documentHighlight(
      DocumentHighlightParams params) {
    return atCursor(params, Navigation::highlights);
  }

  @Override
  public CompletableFuture<Either3<Range, PrepareRenameResult, PrepareRenameDefaultBehavior>>
      prepareRename(PrepareRenameParams params) {
    return atCursor(
        params,
        (file, cursor) -> {
          // Eclipse gives a rename one second, so the other programs are read while the user types.
          workers.execute(() -> Mentions.prefetch(file, cursor));
          return Either3.forFirst(Rename.prepare(file, cursor));
        });
  }

  @Override
  public CompletableFuture<WorkspaceEdit> rename(RenameParams params) {
    return atCursor(params, (file, cursor) -> Rename.to(params.getNewName(), file, cursor));
  }

  @Override
  public CompletableFuture<Hover> hover(HoverParams params) {
    return atCursor(params, (file, cursor) -> Hovers.at(file, cursor, features).orElse(null));
  }

  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams params) {
    return atCursor(
        params, (file, cursor) -> Either.forLeft(Completion.at(file, cursor, features)));
  }

  @Override
  public CompletableFuture<SignatureHelp> signatureHelp(SignatureHelpParams params) {
    return atCursor(
        params, (file, cursor) -> CallSignatures.at(file, cursor, features).orElse(null));
  }

  @Override
  public CompletableFuture<SemanticTokens> semanticTokensFull(SemanticTokensParams params) {
    return inFile(params.getTextDocument(), Highlighting::of);
  }

  @Override
  public CompletableFuture<List<InlayHint>> inlayHint(InlayHintParams params) {
    return inFile(params.getTextDocument(), file -> InlayHints.in(file, params.getRange()));
  }

  @Override
  public CompletableFuture<List<? extends CodeLens>> codeLens(CodeLensParams params) {
    return inFile(params.getTextDocument(), file -> TestLenses.in(file, params.getTextDocument()));
  }

  @Override
  public CompletableFuture<List<Either<Command, CodeAction>>> codeAction(CodeActionParams params) {
    return inFile(params.getTextDocument(), file -> CodeActions.in(file, params, features));
  }

  @Override
  public CompletableFuture<List<Either<SymbolInformation, DocumentSymbol>>> documentSymbol(
      DocumentSymbolParams params) {
    String uri = params.getTextDocument().getUri();
    return inTree(params.getTextDocument(), tree -> Outline.of(tree, uri, features));
  }

  @Override
  public CompletableFuture<
          Either<List<? extends SymbolInformation>, List<? extends WorkspaceSymbol>>>
      symbol(WorkspaceSymbolParams params) {
    return read(now -> Either.forRight(Outline.search(now, params.getQuery(), features)));
  }

  @Override
  public CompletableFuture<List<FoldingRange>> foldingRange(FoldingRangeRequestParams params) {
    return inTree(params.getTextDocument(), tree -> Folds.of(tree.file()));
  }

  @Override
  public CompletableFuture<List<? extends TextEdit>> formatting(DocumentFormattingParams params) {
    Path file = Uris.pathOf(params.getTextDocument().getUri());
    return read(now -> Formatting.edits(file, now, formatter.get()).orElse(null));
  }

  /** The assembly of the program that this file is part of. */
  @JsonRequest("loopc/assembly")
  public CompletableFuture<Listing> assembly(TextDocumentIdentifier document) {
    return inFile(document, Listing::assembly);
  }

  /** That program in plain Jasmin, as {@code --emit=jasmin} writes it. */
  @JsonRequest("loopc/lowered")
  public CompletableFuture<Listing> lowered(TextDocumentIdentifier document) {
    return inFile(document, Listing::lowered);
  }

  private <T> CompletableFuture<T> atCursor(
      TextDocumentPositionParams params, BiFunction<CheckedFile, Span, T> query) {
    return inFile(
        params.getTextDocument(), file -> query.apply(file, file.at(params.getPosition())));
  }

  private <T> CompletableFuture<T> inFile(
      TextDocumentIdentifier id, Function<CheckedFile, T> query) {
    Path file = Uris.pathOf(id.getUri());
    return read(now -> now.checked(file).map(query).orElse(null));
  }

  private <T> CompletableFuture<T> inTree(
      TextDocumentIdentifier id, Function<SyntaxTree, T> query) {
    Path file = Uris.pathOf(id.getUri());
    return read(now -> now.tree(file).map(query).orElse(null));
  }

  private <T> CompletableFuture<T> read(Function<Workspace, T> query) {
    return getRequestManager().runRead(cancellation -> workspace).thenApplyAsync(query, workers);
  }
}
