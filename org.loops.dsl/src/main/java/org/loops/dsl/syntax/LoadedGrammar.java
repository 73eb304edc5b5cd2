package org.loops.dsl.syntax;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.emf.ecore.resource.impl.BinaryResourceImpl;
import org.eclipse.emf.ecore.resource.impl.ResourceSetImpl;
import org.eclipse.emf.ecore.util.EcoreUtil;
import org.eclipse.xtext.Grammar;
import org.eclipse.xtext.XtextPackage;
import org.eclipse.xtext.service.GrammarProvider;
import org.loops.dsl.syntax.ast.AstPackage;
import org.loops.dsl.syntax.services.JasminGrammarAccess;

/** The grammar that the generated parser consults, loaded once and without Guice. */
final class LoadedGrammar extends GrammarProvider {
  static final JasminGrammarAccess ACCESS = new JasminGrammarAccess(new LoadedGrammar());

  private LoadedGrammar() {
    super("org.loops.dsl.syntax.Jasmin", null);
  }

  @Override
  public Grammar getGrammar(Object requestor) {
    ResourceSetImpl resources = new ResourceSetImpl();
    resources.getPackageRegistry().put(XtextPackage.eNS_URI, XtextPackage.eINSTANCE);
    resources.getPackageRegistry().put(AstPackage.eNS_URI, AstPackage.eINSTANCE);
    Resource resource = new BinaryResourceImpl(URI.createURI("Jasmin.xtextbin"));
    resources.getResources().add(resource);
    try (InputStream bytes = LoadedGrammar.class.getResourceAsStream("Jasmin.xtextbin")) {
      resource.load(bytes, Map.of());
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    // Resolved now, so that parsers on several threads only ever read it.
    EcoreUtil.resolveAll(resource);
    return (Grammar) resource.getContents().get(0);
  }
}
