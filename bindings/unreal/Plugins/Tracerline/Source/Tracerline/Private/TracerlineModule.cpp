#include "Modules/ModuleManager.h"
#include "TracerlineLibrary.h"

DEFINE_LOG_CATEGORY(LogTracerline);

IMPLEMENT_MODULE(FDefaultModuleImpl, Tracerline)
