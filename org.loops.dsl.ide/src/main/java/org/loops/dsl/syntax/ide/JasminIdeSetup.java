package org.loops.dsl.syntax.ide;

import com.google.inject.Guice;
import com.google.inject.Injector;
import org.eclipse.xtext.util.Modules2;
import org.loops.dsl.syntax.JasminRuntimeModule;
import org.loops.dsl.syntax.JasminStandaloneSetup;

/** The setup that Xtext's language servers find as a Java service; the generator lists it there. */
public class JasminIdeSetup extends JasminStandaloneSetup {

  @Override
  public Injector createInjector() {
    return Guice.createInjector(Modules2.mixin(new JasminRuntimeModule(), new JasminIdeModule()));
  }
}
