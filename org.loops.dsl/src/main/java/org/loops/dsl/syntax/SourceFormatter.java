package org.loops.dsl.syntax;

import com.google.inject.Injector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import org.eclipse.emf.common.util.URI;
import org.eclipse.xtext.formatting2.FormatterRequest;
import org.eclipse.xtext.formatting2.IFormatter2;
import org.eclipse.xtext.formatting2.regionaccess.ITextRegionAccess;
import org.eclipse.xtext.formatting2.regionaccess.TextRegionAccessBuilder;
import org.eclipse.xtext.resource.XtextResource;
import org.eclipse.xtext.util.ExceptionAcceptor;
import org.eclipse.xtext.util.LazyStringInputStream;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

/** Runs {@link JasminFormatter} on whole files. It needs a stack of some megabytes. */
public final class SourceFormatter {
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  private final Injector injector =
      new JasminStandaloneSetup().createInjectorAndDoEMFRegistration();

  /** Gives nothing for a file with syntax errors. */
  public Optional<String> format(SourceFile file, Reporter reporter) {
    return reporter.attempt(() -> parsed(file, reporter)).map(tree -> layOut(file.text()));
  }

  /** Keeps every byte of comments and strings, whatever their encoding. */
  public Optional<byte[]> format(String name, byte[] saved, Reporter reporter) {
    String bytes = new String(saved, StandardCharsets.ISO_8859_1);
    String mark = bytes.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    return reporter
        .attempt(() -> parsed(SourceParser.decode(name, saved), reporter))
        .map(tree -> mark + layOut(bytes.substring(mark.length())))
        .map(text -> text.getBytes(StandardCharsets.ISO_8859_1));
  }

  private static SyntaxTree parsed(SourceFile file, Reporter reporter) {
    SyntaxTree tree = SourceParser.parse(file, reporter);
    if (tree.tokens() > Limits.FORMATTED_TOKENS) {
      throw Limits.exceeded(
          new Span(file, 0, 0), "for the formatter, this file", Limits.FORMATTED_TOKENS, "tokens");
    }
    return tree;
  }

  private String layOut(String text) {
    XtextResource resource = injector.getInstance(XtextResource.class);
    resource.setURI(URI.createURI("formatted.jazz"));
    try {
      resource.load(new LazyStringInputStream(text), Map.of());
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    ITextRegionAccess regions =
        injector.getInstance(TextRegionAccessBuilder.class).forNodeModel(resource).create();
    FormatterRequest request =
        new FormatterRequest()
            .setTextRegionAccess(regions)
            .setExceptionHandler(ExceptionAcceptor.THROWING);
    return regions
        .getRewriter()
        .renderToString(injector.getInstance(IFormatter2.class).format(request));
  }
}
