package org.loops.dsl.syntax.ide;

import com.google.inject.Guice;
import com.google.inject.Injector;
import org.eclipse.xtext.util.Modules2;
import org.loops.dsl.syntax.JasminRuntimeModule;
import org.loops.dsl.syntax.JasminStandaloneSetup;

/** Registers the language for the language server. */
public class JasminIdeSetup extends JasminStandaloneSetup {

  @Override
  public Injector createInjector() {
    return Guice.createInjector(Modules2.mixin(new JasminRuntimeModule(), new JasminIdeModule()));
  }
}
