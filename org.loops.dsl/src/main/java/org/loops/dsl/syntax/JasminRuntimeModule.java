package org.loops.dsl.syntax;

import com.google.inject.Binder;
import com.google.inject.name.Names;
import java.util.ServiceLoader;
import org.eclipse.xtext.formatting2.FormatterPreferenceValuesProvider;
import org.eclipse.xtext.formatting2.FormatterPreferences;
import org.eclipse.xtext.formatting2.IFormatter2;
import org.eclipse.xtext.parser.antlr.Lexer;
import org.eclipse.xtext.parser.antlr.LexerBindings;
import org.eclipse.xtext.preferences.IPreferenceValuesProvider;
import org.eclipse.xtext.serializer.ISerializer;
import org.eclipse.xtext.serializer.impl.Serializer;
import org.eclipse.xtext.validation.IResourceValidator;

/** The services of the language that editors and the formatter get from Guice. */
public class JasminRuntimeModule extends AbstractJasminRuntimeModule {
  @Override
  public Class<? extends Lexer> bindLexer() {
    return JasminLexer.class;
  }

  @Override
  public void configureRuntimeLexer(Binder binder) {
    binder
        .bind(Lexer.class)
        .annotatedWith(Names.named(LexerBindings.RUNTIME))
        .toProvider(JasminLexer::new);
  }

  /** Nothing serializes a tree, but the default binding needs generated code. */
  @Override
  public Class<? extends ISerializer> bindISerializer() {
    return Serializer.class;
  }

  public void configureResourceValidator(Binder binder) {
    ServiceLoader.load(ProgramValidator.class, ProgramValidator.class.getClassLoader()).stream()
        .findFirst()
        .ifPresent(service -> binder.bind(IResourceValidator.class).to(service.type()));
  }

  public Class<? extends IFormatter2> bindIFormatter2() {
    return JasminFormatter.class;
  }

  public void configureFormatterPreferences(Binder binder) {
    binder
        .bind(IPreferenceValuesProvider.class)
        .annotatedWith(FormatterPreferences.class)
        .to(FormatterPreferenceValuesProvider.class);
  }
}
