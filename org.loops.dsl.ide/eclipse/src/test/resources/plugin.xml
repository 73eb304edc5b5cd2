<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension-point id="org.eclipse.lsp4e.languageServer" name="Language servers"/>
  <extension-point id="org.eclipse.tm4e.registry.grammars" name="Grammars"/>
  <extension-point id="org.eclipse.tm4e.languageconfiguration.languageConfigurations" name="Configurations"/>

  <extension point="org.eclipse.debug.core.launchConfigurationTypes">
    <launchConfigurationType id="program" name="Program"/>
  </extension>
</plugin>
